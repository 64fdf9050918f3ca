package dev.jshmem.oshrun.base;

import java.util.BitSet;

/** Parses whole numbers, and lists of them such as {@code 0-3,8}, as users and the kernel write them. */
public final class Numbers {
    private Numbers() {}

    /** The value of the option that {@code subject} names. */
    public static int ofOption(String subject, String text, int least, int most) throws LaunchException {
        try {
            return parse(text, least, most);
        } catch (NumberFormatException e) {
            throw LaunchException.usage(subject + " " + e.getMessage());
        }
    }

    /**
     * The numbers in a list, each from 0 to {@code most}.
     *
     * @throws NumberFormatException with a message that can follow the name of an option
     */
    public static BitSet ranges(String list, int most) {
        BitSet numbers = new BitSet();
        for (String range : list.split(",", -1)) {
            int dash = range.indexOf('-');
            int last = parse(range.substring(dash + 1), 0, most);
            numbers.set(dash < 0 ? last : parse(range.substring(0, dash), 0, last), last + 1);
        }
        return numbers;
    }

    private static int parse(String text, int least, int most) {
        try {
            int number = Integer.parseInt(text);
            if (number >= least && number <= most) {
                return number;
            }
        } catch (NumberFormatException e) {
            // Reported below, like a number out of range.
        }
        throw new NumberFormatException("takes a number from " + least + " to " + most + ", not '" + text + "'.");
    }
}
