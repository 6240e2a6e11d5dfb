import sys

from insightlite.cli import main

sys.exit(main())
