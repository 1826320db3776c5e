// A browser shows the answer to the last click of a double click. That would lose a key or link that is shown only once.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.type === "submit") event.preventDefault();
});
