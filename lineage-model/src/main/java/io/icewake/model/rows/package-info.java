/** Records as flat rows, for the console's index and the SQL tables alike. */
@NullMarked
package io.icewake.model.rows;

import org.jspecify.annotations.NullMarked;
