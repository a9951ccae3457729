"""What the reports share: finding the evidence asked for, reading one state of the store, and wording."""
