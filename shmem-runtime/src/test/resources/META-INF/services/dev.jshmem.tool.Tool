dev.jshmem.runtime.job.FailedInitTest$FailingTool
