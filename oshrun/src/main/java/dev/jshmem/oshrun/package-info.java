/**
 * The entry points of oshrun and oshmem_info. oshrun's main thread parses the arguments, places the PEs, and then
 * runs them by {@code local} or hands them over by {@code cluster}.
 */
package dev.jshmem.oshrun;
