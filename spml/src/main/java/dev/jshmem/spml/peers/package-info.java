/**
 * Who the other PEs are, which transport leads to each, and whether the job has failed. It knows neither regions nor
 * waits.
 *
 * <p>One thread builds these objects during init. After that, any thread may use them, and none of them blocks.
 */
package dev.jshmem.spml.peers;
