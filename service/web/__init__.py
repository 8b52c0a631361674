"""What any web service needs: connections, admission, quotas, bodies and problems."""
