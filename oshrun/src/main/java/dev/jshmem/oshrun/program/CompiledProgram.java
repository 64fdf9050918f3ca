package dev.jshmem.oshrun.program;

import java.util.List;

/**
 * What the compiler made of a source file.
 *
 * @param jar the classes
 * @param jvmOptions what a JVM needs to run them
 * @param inputs all that the compiler found in the file system
 */
@SuppressWarnings("ArrayRecordComponent") // nobody changes or compares it
record CompiledProgram(byte[] jar, String mainClass, List<String> jvmOptions, List<CompilerInput> inputs) {
    /** Whether the compiler would make the same again, if its options are the same. */
    boolean isCurrent() {
        for (CompilerInput input : inputs) {
            if (!input.isCurrent()) {
                return false;
            }
        }
        return true;
    }
}
