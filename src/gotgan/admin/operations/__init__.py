"""Whether what Gotgan depends on is in order, for a load balancer, for Prometheus and for `gotgan doctor`."""
