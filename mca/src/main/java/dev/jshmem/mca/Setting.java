package dev.jshmem.mca;

/**
 * A value as one source gives it.
 *
 * @param name the name that it was given under, without any prefix
 * @param origin where it was given, such as a variable's name, or a file and a line
 * @param inherited whether it may have been meant for Open MPI, so that it must not end the job
 */
record Setting(String name, String value, String origin, boolean inherited) {
    /** The start of a sentence about it. */
    String statement() {
        String quoted = " is " + TextFile.quoted(value);
        // A variable or a property says both the name and the origin.
        return origin.endsWith(name) ? origin + quoted : name + quoted + " (from " + origin + ")";
    }

    boolean isPreferenceFor(Parameter parameter) {
        return inherited || parameter.equivalents().contains(name);
    }

    IllegalArgumentException refuse(String problem) {
        return new IllegalArgumentException(statement() + ": " + problem);
    }
}
