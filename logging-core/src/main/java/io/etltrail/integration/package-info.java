/**
 * The API for logging the jobs of a batch framework, starting from {@code EtlTrail.integration()}. An integration
 * implements only {@link io.etltrail.integration.Framework}, because the other interfaces may gain methods. It depends
 * on the model and the SPI.
 */
@NullMarked
package io.etltrail.integration;

import org.jspecify.annotations.NullMarked;
