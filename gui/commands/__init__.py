"""What the menus and the toolbar do, one subject to a file."""
