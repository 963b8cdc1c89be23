"""What the rules that repeat an edit at like places share. They need no grammar."""
