"""The instructor's side of the course, built on nbgrader. Start at `grade.py`.

Commands    release, grade, export, sample/; plugins gives nbgrader's own commands the same code
The course  course (its folders), assignment (a source notebook), files
Work in     downloads/ unpacks a platform's zip, collect finds each student's notebook
Marks       marking scores one notebook, autograde a class; fingerprints says what has changed
Gradebook   gradebook opens it, recording writes to it, results reads from it
Work out    feedback/ for each student, report/ on the class (both use pages), sheets/ to upload
"""
