"""What every folder uses: errors, figures, messages, masking and charts."""
