dev.jshmem.suite.tools.ListenerTest$Transcriber
