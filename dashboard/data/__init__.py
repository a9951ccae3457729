"""What the pages show, read from the store or worked out on demand."""
