package dev.jshmem.runtime.team;

import java.util.Arrays;

/** Works out who is in a team that is split off by color and key, and in which order. */
final class ColorSplit {
    private ColorSplit() {}

    /** One member's arguments, as the word that it sends to the others. */
    static long choice(int color, int key) {
        return pair(color, key);
    }

    /** The indices in {@code choices} that have this color, ordered by key and then by index. */
    static int[] members(long[] choices, int color) {
        long[] keyed = new long[choices.length];
        int size = 0;
        for (int member = 0; member < choices.length; member++) {
            if ((int) (choices[member] >> Integer.SIZE) == color) {
                keyed[size++] = pair((int) choices[member], member);
            }
        }
        Arrays.sort(keyed, 0, size);
        int[] members = new int[size];
        for (int i = 0; i < size; i++) {
            members[i] = (int) keyed[i];
        }
        return members;
    }

    private static long pair(int high, int low) {
        return (long) high << Integer.SIZE | Integer.toUnsignedLong(low);
    }
}
