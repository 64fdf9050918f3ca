import org.jspecify.annotations.NullMarked;

/** The checker and the profiler. Nothing here is loaded unless it is asked for. */
@NullMarked
module dev.jshmem.tools {
    requires dev.jshmem;
    requires dev.jshmem.linux;
    requires jdk.jfr;
    requires jdk.management;

    provides dev.jshmem.tool.Tool with
            dev.jshmem.tools.check.CheckTool,
            dev.jshmem.tools.profile.ProfileTool;
}
