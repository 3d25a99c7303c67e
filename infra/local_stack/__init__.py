"""template.yaml, deployed by the SAM CLI on the MiniStack emulator."""
