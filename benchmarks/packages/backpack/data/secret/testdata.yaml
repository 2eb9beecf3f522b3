on_reject: continue
range: 0 100
grader_flags: first_error
