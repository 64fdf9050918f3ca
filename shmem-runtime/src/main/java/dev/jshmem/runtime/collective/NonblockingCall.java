package dev.jshmem.runtime.collective;

import dev.jshmem.runtime.access.View;
import dev.jshmem.runtime.base.Call;
import org.jspecify.annotations.Nullable;

/**
 * A nonblocking collective whose arguments have been checked. {@code what}, {@code count} and {@code where} are the
 * {@link Signature} of its blocking form.
 *
 * @param bytes how much this member receives
 */
public record NonblockingCall(
        Call call, long what, long count, long where, long bytes, Arguments arguments, Algorithm algorithm) {
    /** The memory that belongs to the collective. */
    public sealed interface Arguments {}

    /** A barrier's. */
    public record NoArguments() implements Arguments {}

    /** It writes the first {@code written} elements of the destination, and reads {@code read} of the source. */
    public record SymmetricArguments(View destination, long written, View source, long read) implements Arguments {}

    /** A Java array of any primitive type. */
    public record ArrayArgument(Object array, boolean written) implements Arguments {}

    /** The blocking form's own algorithm. */
    public interface Algorithm {
        /** {@code standIn} is to be used in place of the Java array, unless it is null. */
        void run(Collectives collectives, @Nullable Object standIn);
    }
}
