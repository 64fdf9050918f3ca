/**
 * Assembles one end of a job from the packages below. Each of them imports only later ones of this list: {@code lazy},
 * {@code channel}, {@code send}, {@code memory}, {@code progress}, {@code peers}.
 *
 * <p>One thread makes a {@code Spml} and one closes it. In between, any thread may use its parts.
 */
package dev.jshmem.spml;
