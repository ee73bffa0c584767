"""The questions that sim7c answers by playing many games. Each has a folder with its method, rows, wording and call."""
