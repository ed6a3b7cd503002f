"""From the bytes of a file to text or rows."""
