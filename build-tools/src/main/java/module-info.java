import org.jspecify.annotations.NullMarked;

/** Programs that only the build runs. */
@NullMarked
module dev.jshmem.buildtools {
    requires jdk.compiler;
    requires static org.jspecify;
}
