dev.jshmem.suite.tools.ListenerTest$Transcriber
dev.jshmem.suite.jobs.ProgramsTest$OfiCounts
