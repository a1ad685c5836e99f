/** What a provider of a log implements, and the entries that it is given. Depends on the model alone. */
@NullMarked
package io.etltrail.spi;

import org.jspecify.annotations.NullMarked;
