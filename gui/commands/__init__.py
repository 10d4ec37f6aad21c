"""These files hold what the menus and the toolbar do, with one subject to a file."""
