; The installer for one user. `packaging/installer.py` defines VERSION, FOLDER, REMOVALS and OUTPUT.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh

!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\insightlite"
!define UNINSTALLER "uninstall-insightlite.exe"
!define MUI_ICON "${FOLDER}/_internal/insightlite/resources/icons/insightlite.ico"
!define MUI_UNICON "${MUI_ICON}"

Name "insightlite"
OutFile "${OUTPUT}"
BrandingText "insightlite ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\insightlite"
InstallDirRegKey HKCU "${KEY}" "InstallLocation"
VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 "ProductName" "insightlite"
VIAddVersionKey /LANG=0 "FileDescription" "insightlite setup"
VIAddVersionKey /LANG=0 "FileVersion" "${VERSION}"
VIAddVersionKey /LANG=0 "LegalCopyright" "MIT licence"

!define MUI_DIRECTORYPAGE_TEXT_TOP "$(About)"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TEXT "$(Done)"
!define MUI_FINISHPAGE_TEXT_LARGE
!define MUI_FINISHPAGE_RUN "$INSTDIR\insightlite-window.exe"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(Kept)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"
!insertmacro MUI_LANGUAGE "SimpChinese"

LangString About ${LANG_ENGLISH} "insightlite is installed for you alone. It replaces an earlier version, and keeps your settings, markers and history.$\n$\nIt is under the MIT licence, and uses Qt under the LGPL. The texts are in its licences folder."
LangString About ${LANG_SIMPCHINESE} "insightlite 仅为当前用户安装。它会替换旧版本，并保留你的设置、标记和历史记录。$\n$\n本程序采用 MIT 许可证，并按 LGPL 使用 Qt。许可证全文见其 licences 文件夹。"
LangString Done ${LANG_ENGLISH} "insightlite is in the Start menu. To open a profile, right-click its folder and choose Open with insightlite; on Windows 11 that is under Show more options.$\r$\n$\r$\nA new terminal has the command insightlite."
LangString Done ${LANG_SIMPCHINESE} "insightlite 已加入“开始”菜单。要打开性能数据，请右键单击其文件夹，选择“用 insightlite 打开”；在 Windows 11 中它位于“显示更多选项”下。$\r$\n$\r$\n在新打开的终端中可以使用 insightlite 命令。"
LangString Kept ${LANG_ENGLISH} "The program will be removed. Your profiles stay, and so do your settings, markers, history and cache, in $LOCALAPPDATA\insightlite."
LangString Kept ${LANG_SIMPCHINESE} "将移除本程序。你的性能数据会保留；设置、标记、历史记录和缓存也会保留在 $LOCALAPPDATA\insightlite 中。"
LangString Running ${LANG_ENGLISH} "insightlite is running. Close it, then try again."
LangString Running ${LANG_SIMPCHINESE} "insightlite 正在运行。请先关闭它，然后重试。"
LangString Unregistered ${LANG_ENGLISH} "The files are installed, but the program could not add itself to the PATH or the context menu."
LangString Unregistered ${LANG_SIMPCHINESE} "文件已安装，但程序未能把自己加入 PATH 或右键菜单。"

; A running program's file cannot be opened for writing. Going on would leave half of each version.
!macro WaitUntilClosed PROGRAM
    ${DoWhile} ${FileExists} "${PROGRAM}"
        ClearErrors
        FileOpen $0 "${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDRETRY +3
        SetErrorLevel 2
        Quit
    ${Loop}
!macroend

!macro RunProgram ARGUMENTS
    nsExec::ExecToLog '"$INSTDIR\insightlite.exe" ${ARGUMENTS}'
    Pop $0
    ${If} $0 != 0
        StrCpy $2 "failed"
    ${EndIf}
!macroend

!macro AnnouncePath
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Section
    ReadRegStr $1 HKCU "${KEY}" "InstallLocation"
    ${If} $1 != ""
    ${AndIf} ${FileExists} "$1\${UNINSTALLER}"
        !insertmacro WaitUntilClosed "$1\insightlite.exe"
        !insertmacro WaitUntilClosed "$1\insightlite-window.exe"
        ExecWait '"$1\${UNINSTALLER}" /S _?=$1' ; only it knows which files the earlier version had
        Delete "$1\${UNINSTALLER}"
        RMDir "$1"
    ${EndIf}

    ; Always a folder of its own, so that no file of the user's is replaced.
    ${GetFileName} "$INSTDIR" $1
    ${If} $1 != "insightlite"
        StrCpy $INSTDIR "$INSTDIR\insightlite"
    ${EndIf}
    SetOutPath "$INSTDIR"
    File /r "${FOLDER}/*"
    WriteUninstaller "$INSTDIR\${UNINSTALLER}"
    WriteRegStr HKCU "${KEY}" "DisplayName" "insightlite"
    WriteRegStr HKCU "${KEY}" "DisplayVersion" "${VERSION}"
    WriteRegStr HKCU "${KEY}" "DisplayIcon" "$INSTDIR\insightlite-window.exe"
    WriteRegStr HKCU "${KEY}" "InstallLocation" "$INSTDIR"
    WriteRegStr HKCU "${KEY}" "UninstallString" '"$INSTDIR\${UNINSTALLER}"'
    WriteRegStr HKCU "${KEY}" "QuietUninstallString" '"$INSTDIR\${UNINSTALLER}" /S'
    WriteRegDWORD HKCU "${KEY}" "NoModify" 1
    WriteRegDWORD HKCU "${KEY}" "NoRepair" 1

    ; A shortcut starts in the current folder, and dialogs for opening would begin among the program's files.
    SetOutPath "$DOCUMENTS"
    CreateShortcut "$SMPROGRAMS\insightlite.lnk" "$INSTDIR\insightlite-window.exe"
    !insertmacro RunProgram "desktop install"
    !insertmacro RunProgram "--join-path"
    !insertmacro AnnouncePath
    ${If} $2 == "failed"
        MessageBox MB_OK|MB_ICONEXCLAMATION "$(Unregistered)" /SD IDOK
        SetErrorLevel 2
    ${EndIf}
SectionEnd

Section "Uninstall"
    !insertmacro WaitUntilClosed "$INSTDIR\insightlite.exe"
    !insertmacro WaitUntilClosed "$INSTDIR\insightlite-window.exe"
    !insertmacro RunProgram "desktop uninstall"
    !insertmacro RunProgram "--leave-path"
    !insertmacro AnnouncePath
    Delete "$SMPROGRAMS\insightlite.lnk"
    DeleteRegKey HKCU "${KEY}"
    ; Each file by name, and a folder only if it is then empty: whatever the user has put there stays.
    !include "${REMOVALS}"
    Delete "$INSTDIR\${UNINSTALLER}"
    RMDir "$INSTDIR"
SectionEnd
