"""What the user says of a patient: phenotypes, family and options."""
