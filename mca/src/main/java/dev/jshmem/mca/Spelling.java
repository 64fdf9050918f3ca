package dev.jshmem.mca;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a mistyped one was meant to be. */
public final class Spelling {
    private static final int LONGEST_WORD = 100;
    private static final int SHORT_WORD = 5;
    private static final int LEAST_FRAGMENT = 4;

    private Spelling() {}

    /** A sentence with a space before it, or nothing if no name is near. */
    public static String suggestion(String word, Collection<String> names) {
        return nearMiss(word, names)
                .or(() -> names.stream()
                        .filter(name -> word.length() >= LEAST_FRAGMENT && name.contains(word))
                        .findFirst())
                .map(name -> " Did you mean " + name + "?")
                .orElse("");
    }

    /** The name that is fewest slips of the finger away: at most one for a short word, else two. */
    public static Optional<String> nearMiss(String word, Collection<String> names) {
        return nearest(word, names, word.length() <= SHORT_WORD ? 1 : 2);
    }

    /** The same with one slip at most, for names that lie close together and mean different things. */
    public static Optional<String> oneSlipAway(String word, Collection<String> names) {
        return nearest(word, names, 1);
    }

    private static Optional<String> nearest(String word, Collection<String> names, int mostSlips) {
        Optional<String> best = Optional.empty();
        int least = word.length() > LONGEST_WORD ? 0 : mostSlips + 1;
        for (String name : names) {
            int slips = least == 0 ? 0 : slips(word.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
            if (slips < least) {
                least = slips;
                best = Optional.of(name);
            }
        }
        return best;
    }

    /** The edit distance, in which swapping two neighbours counts once. */
    private static int slips(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replaced = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replaced, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
