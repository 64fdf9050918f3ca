package dev.jshmem.global;

import java.util.ArrayList;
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
        int[] firsts = Repeats.firstOccurrences(indices);
        int[] counts = new int[distribution.pes];
        for (int i = 0; i < indices.length; i++) {
            if (firsts[i] == i) {
                counts[distribution.ownerOf(indices[i])]++;
            }
        }
        int offset = 0;
        for (int count : counts) {
            requests.add(new Request(offset, new long[count]));
            offset += count;
        }
        inboxLength = offset;

        int[] taken = new int[distribution.pes];
        long[] inOrder = new long[indices.length];
        for (int i = 0; i < indices.length; i++) {
            if (firsts[i] == i) {
                int owner = distribution.ownerOf(indices[i]);
                Request request = requests.get(owner);
                request.localIndices[taken[owner]] = distribution.localOn(indices[i], owner);
                inOrder[i] = (long) request.inboxOffset + taken[owner]++;
            } else {
                inOrder[i] = inOrder[firsts[i]];
            }
        }
        places = new Selection(inOrder);
    }
}
