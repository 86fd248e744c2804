"""Classroom mode: the teacher's routes, the pupils' vote, and the guided first round."""
