/**
 * The {@code spml_lazy} mode, which holds operations back and reorders them as far as the standard allows.
 *
 * <p>One lock guards all that is held. A timer thread takes it too, to release what is due.
 */
package dev.jshmem.spml.lazy;
