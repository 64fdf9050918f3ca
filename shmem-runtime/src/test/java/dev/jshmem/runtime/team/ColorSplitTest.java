package dev.jshmem.runtime.team;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import org.junit.jupiter.api.Test;

class ColorSplitTest {
    @Test
    void ordersOneColorByKeyAndThenByNumber() {
        long[] choices = {
            ColorSplit.choice(0, Integer.MAX_VALUE),
            ColorSplit.choice(-1, 0),
            ColorSplit.choice(0, -1),
            ColorSplit.choice(Integer.MAX_VALUE, -1),
            ColorSplit.choice(0, Integer.MIN_VALUE),
            ColorSplit.choice(0, -1),
            ColorSplit.choice(0, 0)
        };
        assertArrayEquals(new int[] {4, 2, 5, 6, 0}, ColorSplit.members(choices, 0));
        assertArrayEquals(new int[] {3}, ColorSplit.members(choices, Integer.MAX_VALUE));
    }
}
