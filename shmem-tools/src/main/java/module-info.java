import org.jspecify.annotations.NullMarked;

/** The checker, the profiler and the diagnosis. Nothing here is loaded unless it is asked for. */
@NullMarked
module dev.jshmem.tools {
    requires dev.jshmem;
    requires dev.jshmem.linux;
    requires dev.jshmem.spml;
    requires java.instrument;
    requires jdk.jfr;
    requires jdk.management;

    exports dev.jshmem.tools.check.agent to
            java.instrument;

    uses dev.jshmem.btl.TransportProvider;

    provides dev.jshmem.tool.Tool with
            dev.jshmem.tools.check.CheckTool,
            dev.jshmem.tools.profile.ProfileTool;
}
