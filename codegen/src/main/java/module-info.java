import org.jspecify.annotations.NullMarked;

/** Writes the typed arrays from their one source at build time. */
@NullMarked
module dev.jshmem.codegen {
    requires jdk.compiler;
    requires static org.jspecify;
}
