"""Results are small titled tables and sentences, the same for the window, the terminal and exports."""
