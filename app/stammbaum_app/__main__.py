import sys

from stammbaum_app.launch import main

sys.exit(main())
