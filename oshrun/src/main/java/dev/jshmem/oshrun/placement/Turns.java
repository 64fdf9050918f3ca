package dev.jshmem.oshrun.placement;

/** The two orders in which things are numbered that have been counted out to places, such as PEs to hosts. */
final class Turns {
    private Turns() {}

    /** The place of each thing, if the places take turns for as long as they have any left. */
    static int[] over(int[] counts) {
        int[] places = new int[total(counts)];
        int[] open = new int[counts.length];
        for (int place = 0; place < open.length; place++) {
            open[place] = place;
        }
        for (int round = 0, next = 0, size = open.length; next < places.length; round++) {
            int kept = 0;
            for (int i = 0; i < size; i++) {
                if (counts[open[i]] > round) {
                    places[next++] = open[i];
                    open[kept++] = open[i];
                }
            }
            size = kept;
        }
        return places;
    }

    /** The place of each thing, if each place has all its turns at once. */
    static int[] inBlocks(int[] counts) {
        int[] places = new int[total(counts)];
        for (int place = 0, next = 0; place < counts.length; place++) {
            for (int i = 0; i < counts[place]; i++) {
                places[next++] = place;
            }
        }
        return places;
    }

    private static int total(int[] counts) {
        int total = 0;
        for (int count : counts) {
            total += count;
        }
        return total;
    }
}
