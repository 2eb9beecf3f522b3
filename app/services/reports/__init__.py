"""Reports for instructors: activity, mistakes, stress runs and similarity."""
