/* Qt asks Windows.UI.ViewManagement.UISettings for the accent colour, and aborts on Wine 8, which lacks that class.
   This stands in for it under Wine. It is not shipped. One object is both the class's factory and its instance. */
#include <windows.h>

typedef struct {
    void *const *methods;
} Interface;

typedef struct {
    BYTE alpha, red, green, blue;
} Colour;

enum { BACKGROUND, FOREGROUND };

static Interface factory, instance;

static HRESULT WINAPI query_interface(Interface *self, const GUID *wanted, void **found) {
    switch (wanted->Data1) {
    case 0x00000000: /* IUnknown */
    case 0x00000035: /* IActivationFactory */
    case 0xAF86E2E0: /* IInspectable */
    case 0x94EA2B94: /* IAgileObject */
    case 0x85361600: /* IUISettings */
    case 0x03021BE4: /* IUISettings3 */
        *found = self;
        return S_OK;
    default:
        *found = NULL;
        return E_NOINTERFACE;
    }
}

static ULONG WINAPI lives_for_ever(Interface *self) { return 1; }

static HRESULT WINAPI not_implemented(void) { return E_NOTIMPL; }

static HRESULT WINAPI activate_instance(Interface *self, Interface **made) {
    *made = &instance;
    return S_OK;
}

static HRESULT WINAPI get_color_value(Interface *self, int role, Colour *colour) {
    Colour white = {255, 255, 255, 255}, black = {255, 0, 0, 0}, accent = {255, 37, 99, 235};
    *colour = role == BACKGROUND ? white : role == FOREGROUND ? black : accent;
    return S_OK;
}

#define INSPECTABLE query_interface, lives_for_ever, lives_for_ever, not_implemented, not_implemented, not_implemented

static Interface factory = {(void *const[]){INSPECTABLE, activate_instance}};
static Interface instance = {(void *const[]){INSPECTABLE, get_color_value, not_implemented, not_implemented}};

__declspec(dllexport) HRESULT WINAPI DllGetActivationFactory(void *class_name, Interface **found) {
    *found = &factory;
    return S_OK;
}
