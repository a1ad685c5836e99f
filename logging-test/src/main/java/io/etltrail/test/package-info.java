/**
 * For users' tests: a log in memory with assertions, and the contract that a provider must keep. Depends on the API and
 * the SPI.
 */
@NullMarked
package io.etltrail.test;

import org.jspecify.annotations.NullMarked;
