using System.Collections.Generic;
using System.Linq;

namespace IngotUnity.Planning
{
    /// <summary>Where Unity gets less than the model has. Like ingot's report, it gives a line for each code.</summary>
    internal sealed class Warnings
    {
        private readonly List<(string Code, string Subject, string Message)> _found = new();

        public IEnumerable<string> Lines => _found.Distinct().GroupBy(each => each.Code).Select(same =>
        {
            (string code, string subject, string message) = same.First();
            int others = same.Count() - 1;
            return $"{code}: {subject}: {message}" + (others > 0 ? $" ({others} more like this.)" : "");
        });

        public void Add(string code, string subject, string message) => _found.Add((code, subject, message));
    }
}
