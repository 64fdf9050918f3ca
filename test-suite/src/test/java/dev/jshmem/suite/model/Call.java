package dev.jshmem.suite.model;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One call of a generated program. A program is a list of these, in an order in which one thread could run them all.
 *
 * @param receiver a {@link Handle} or a {@link View}
 * @param arguments constants, handles, views and buffers
 * @param result null to ignore the result, a handle to name it, or else the value that the model predicts
 * @param resolvesHazard whether the call is there to keep two accesses apart; another such call may do that as well
 */
public record Call(
        int pe, Object receiver, String method, List<Object> arguments, Object result, boolean resolvesHazard) {
    /** An array, team or context, by the name that an earlier call gave it. */
    record Handle(String name) {
        static final Handle SHMEM = new Handle("shmem");
        static final Handle WORLD = new Handle("world");
        static final Handle MEMORY = new Handle("memory");
        static final Handle HEAP = new Handle("heap");
        static final Handle POSTMAN = new Handle("postman");
        static final Handle FLAGS = new Handle("flags");

        @Override
        public String toString() {
            return name;
        }
    }

    /** A slice of an array, on a context. {@link Handle#SHMEM} stands for the default context. */
    record View(Handle array, int index, int length, Handle context) {
        @Override
        public String toString() {
            return array + ".slice(" + index + ", " + length + ")"
                    + (context.equals(Handle.SHMEM) ? "" : ".with(" + context + ")");
        }
    }

    /** Private memory, with what it holds before the call and what it must hold once the call is complete. */
    @SuppressWarnings("ArrayRecordComponent")
    public // never changed, never compared
    record Buffer(Kind kind, byte[] before, byte[] after) {
        enum Kind {
            ARRAY,
            HEAP_SEGMENT,
            CONFINED_SEGMENT,
            SHARED_SEGMENT,
            UNALIGNED_SEGMENT
        }

        static Buffer source(byte[] contents) {
            return new Buffer(Kind.ARRAY, contents, contents);
        }

        static Buffer expecting(byte[] contents) {
            return new Buffer(Kind.ARRAY, new byte[contents.length], contents);
        }

        @Override
        public String toString() {
            return kind + "<" + before.length + " bytes>";
        }
    }

    @Override
    public String toString() {
        return arguments.stream()
                .map(Call::show)
                .collect(Collectors.joining(
                        ", ",
                        "PE " + pe + ": " + receiver + "." + method + "(",
                        result == null ? ")" : ") -> " + show(result)));
    }

    public static String show(Object value) {
        String wrapped = Arrays.deepToString(new Object[] {value});
        return wrapped.substring(1, wrapped.length() - 1);
    }
}
