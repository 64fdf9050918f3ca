package dev.jshmem.runtime.element;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.Reduction;
import java.util.List;
import org.junit.jupiter.api.Test;

class ElementTypeTest {
    @Test
    void anUnsignedComparisonPutsNegativeElementsOnTop() {
        assertTrue(ElementType.BYTE.holds(Cmp.LT, -1, 1));
        assertTrue(ElementType.BYTE.holds(Cmp.UNSIGNED_GT, -1, 1));
    }

    @Test
    void floatsCompareByValueAndNaNOnlyDiffers() {
        assertTrue(ElementType.FLOAT.holds(Cmp.EQ, Bits.of(-0f), Bits.of(0f)));
        assertTrue(ElementType.DOUBLE.holds(Cmp.LT, Bits.of(-2.0), Bits.of(-1.0)));
        for (Cmp cmp : List.of(Cmp.EQ, Cmp.NE, Cmp.LT, Cmp.LE, Cmp.GT, Cmp.GE)) {
            assertEquals(cmp == Cmp.NE, ElementType.DOUBLE.holds(cmp, Bits.of(Double.NaN), Bits.of(Double.NaN)));
        }
    }

    @Test
    void onlyIntegersCompareUnsigned() {
        for (Cmp cmp : Cmp.values()) {
            assertEquals(!cmp.name().startsWith("UNSIGNED"), ElementType.FLOAT.supports(cmp));
            assertTrue(ElementType.SHORT.supports(cmp));
        }
    }

    @Test
    void identitiesFitTheWidth() {
        assertEquals(Short.MAX_VALUE, ElementType.SHORT.identity(Reduction.MIN, 0));
        assertEquals(Byte.MIN_VALUE, ElementType.BYTE.identity(Reduction.MAX, 0));
        assertEquals(1f, Bits.toFloat(ElementType.FLOAT.identity(Reduction.COMPLEX_PROD, 2)));
        assertEquals(0f, Bits.toFloat(ElementType.FLOAT.identity(Reduction.COMPLEX_PROD, 3)));
    }
}
