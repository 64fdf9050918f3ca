package dev.jshmem.runtime.collective;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class SourceAgreementTest {
    /** Otherwise one member would take the sources for alike while another copies its own. */
    @Test
    void theOrOfTwoCodesIsNeitherUnlessTheOffsetsAreEqual() {
        for (long a = -300; a < 300; a++) {
            for (long b = -300; b < 300; b++) {
                for (int shift : new int[] {0, 38}) {
                    long own = SourceAgreement.code(a << shift);
                    assertEquals(a == b, (own | SourceAgreement.code(b << shift)) == own);
                }
            }
        }
    }
}
