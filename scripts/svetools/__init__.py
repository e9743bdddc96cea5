"""What the Python tools in test/, bench/ and scripts/ share. Put scripts/ on sys.path to use it."""
