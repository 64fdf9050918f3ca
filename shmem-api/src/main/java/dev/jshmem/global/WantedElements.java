package dev.jshmem.global;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What one member asks of each owner in a planned gather, and where in its inbox the answers lie. An element travels
 * once, however often it is wanted. Each owner's elements lie together, in the order in which they are first wanted, so
 * a list that is grouped by owner leaves the inbox in a few long copies.
 */
final class WantedElements {
    /** For each owner: where its elements begin in the inbox, and the local indices that are wanted of it. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Request(int inboxOffset, long[] localIndices) {}

    final List<Request> requests = new ArrayList<>();
    final int inboxLength;

    /** For each of the program's indices, its place in the inbox. */
    final Selection places;

    /** The indices have been checked. */
    WantedElements(Distribution distribution, long[] indices) {
        long[] distinct = indices.clone();
        inboxLength = sortDistinct(distinct);
        int[] counts = new int[distribution.pes];
        for (int i = 0; i < inboxLength; i++) {
            counts[distribution.ownerOf(distinct[i])]++;
        }
        for (int pe = 0, offset = 0; pe < counts.length; offset += counts[pe++]) {
            requests.add(new Request(offset, new long[counts[pe]]));
        }

        int[] placeOfDistinct = new int[inboxLength];
        Arrays.fill(placeOfDistinct, -1);
        int[] taken = new int[distribution.pes];
        long[] inOrder = new long[indices.length];
        for (int i = 0; i < indices.length; i++) {
            int found = Arrays.binarySearch(distinct, 0, inboxLength, indices[i]);
            if (placeOfDistinct[found] < 0) {
                int owner = distribution.ownerOf(indices[i]);
                Request request = requests.get(owner);
                request.localIndices[taken[owner]] = distribution.localOn(indices[i], owner);
                placeOfDistinct[found] = request.inboxOffset + taken[owner]++;
            }
            inOrder[i] = placeOfDistinct[found];
        }
        places = new Selection(inOrder);
    }

    /** Moves the distinct values to the front, in order, and counts them. A stream would box each one. */
    private static int sortDistinct(long[] values) {
        Arrays.sort(values);
        int count = 0;
        for (long value : values) {
            if (count == 0 || value != values[count - 1]) {
                values[count++] = value;
            }
        }
        return count;
    }
}
