dev.jshmem.runtime.job.FailedInitTest$FailingTool
dev.jshmem.runtime.observe.ToolsFinishTest$Slow
dev.jshmem.runtime.observe.ToolsFinishTest$Skipping
