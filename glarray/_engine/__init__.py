"""When to compute, the plan cache, and running plans on a device."""
